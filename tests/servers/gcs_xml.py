"""The part of GCS's XML API that deltalake speaks, added to the emulator, which mostly has the JSON one."""

from datetime import datetime
from email.utils import format_datetime
from http import HTTPStatus
from xml.sax.saxutils import escape

from gcp_storage_emulator import server
from gcp_storage_emulator.exceptions import NotFound
from gcp_storage_emulator.handlers import objects

authorizations = set()  # The headers that came with listings.


def add_xml_api(patch):
    others, bucket = server.HANDLERS[:-1], r"^/(?P<bucket_name>[-.%\w]+)"
    listing = f"{bucket}/?$", {server.GET: _list}
    an_object = f"{bucket}/(?P<object_id>.+)$", {server.GET: _get, server.PUT: _put, "HEAD": _get}
    patch.setattr(server, "HANDLERS", (*others, listing, an_object))
    patch.setattr(
        server.RequestHandler, "do_HEAD", lambda handler: server.Router(handler).handle("HEAD"), raising=False
    )


def _list(request, response, storage):
    authorizations.add(request.get_header("Authorization"))
    prefix, delimiter, after = (request.query.get(name, [""])[0] for name in ("prefix", "delimiter", "start-after"))
    files, folders = storage.get_file_list(request.params["bucket_name"], prefix, delimiter)
    items = [
        f"<Contents><Key>{escape(file['name'])}</Key><Size>{file['size']}</Size>"
        f"<LastModified>{file['updated']}</LastModified></Contents>"
        for file in files
        if file["name"] > after
    ]
    items += [f"<CommonPrefixes><Prefix>{escape(folder)}</Prefix></CommonPrefixes>" for folder in folders]
    response.write_file(f"<ListBucketResult>{''.join(items)}</ListBucketResult>", "application/xml")


def _get(request, response, storage):
    objects.download(request, response, storage)
    if file := _found(request, storage):
        response["ETag"] = f'"{file["md5Hash"]}"'
        response["Last-Modified"] = format_datetime(datetime.fromisoformat(file["updated"]), usegmt=True)


def _put(request, response, storage):
    if request.get_header("x-goog-if-generation-match") == "0" and _found(request, storage):
        _ = request.data
        response.status = HTTPStatus.PRECONDITION_FAILED
    else:
        request._data = server._read_raw_data(request._request_handler)  # The emulator would parse a body of JSON.
        objects.xml_upload(request, response, storage)
        response["ETag"] = f'"{_found(request, storage)["md5Hash"]}"'


def _found(request, storage):
    try:
        return storage.get_file_obj(request.params["bucket_name"], request.params["object_id"])
    except NotFound:
        return None
