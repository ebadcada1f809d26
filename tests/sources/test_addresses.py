import subprocess
import sys
from hashlib import blake2b

import pytest

from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import checked_address
from pagebeam.sources.secrets import refuse_literal_secrets
from pagebeam.sources.source import source_at

PLAIN = "https://h.test/a.pdf?v=2"


@pytest.mark.parametrize(
    "address",
    [
        "HTTPS://ann:p@ss@h.test/a.pdf?v=2#page=3",
        f"{PLAIN}&X-Amz-Algorithm=A&X-Amz-Credential=B&X-Amz-Date=1&X-Amz-Expires=9&X-Amz-Signature=S",
        f"{PLAIN}&AWSAccessKeyId=A&Expires=1&Signature=S&x-amz-security-token=T",
        f"{PLAIN}&Policy=P&Signature=S&Key-Pair-Id=K",
        f"{PLAIN}&X-Goog-Date=1&X-Goog-Credential=C&X-Goog-Signature=S",
        "https://h.test/a.pdf?GoogleAccessId=G&v=2&Expires=1&Signature=S",
        f"{PLAIN}&sv=2024&se=2030&sp=r&sr=b&sig=S",
    ],
)
def test_credentials_and_signatures_are_no_part_of_a_document(address):
    assert (source_at(address).uri, source_at(address).document_id) == (PLAIN, source_at(PLAIN).document_id)


@pytest.mark.parametrize("name", ["se", "Expires", "X-Amz-Date", "versionId"])
def test_a_signing_name_without_its_signature_is_kept(name):
    assert source_at(f"{PLAIN}&{name}=1").uri == f"{PLAIN}&{name}=1"


@pytest.mark.parametrize("name", ["token", "api_key", "access_token", "Signature", "sig", "password"])
def test_other_secrets_count_but_are_masked(name):
    one, other = source_at(f"{PLAIN}&{name}=hunter2"), source_at(f"{PLAIN}&{name}=other")
    assert one.uri == one.root.partition("#")[0] == other.uri == f"{PLAIN}&{name}=***"
    assert one.root != other.root
    assert one.document_id != other.document_id
    assert "hunter2" not in repr(one) + one.path


def test_a_url_with_a_mistyped_scheme_is_masked_too():
    source = source_at("htps://h.test/a.pdf?token=hunter2")
    assert (source.uri, source.path) == ("htps://h.test/a.pdf?token=***", "a.pdf?token=***")


@pytest.mark.parametrize("address", ["", "-", "s3:", "s3://", "gs:///pdfs", "https:/h.test/a.pdf"])
def test_what_an_unset_variable_or_pathlib_leaves_is_no_address(address):
    with pytest.raises(UsageError):
        checked_address(address)


@pytest.mark.parametrize("address", ["./s3:", "notes: 2030/a.pdf", "file:///data", "hdfs:///data", "s3://b"])
def test_other_addresses_with_a_colon_pass(address):
    assert checked_address(address).endswith(address.rpartition("/")[2])


def test_a_signed_url_inside_a_parameter_is_masked():
    assert source_at(f"{PLAIN}&file=https%3A%2F%2Fb.test%2Fa%3Ftoken%3Dhunter2").uri == f"{PLAIN}&file=***"


@pytest.mark.parametrize("address", ["/data/a?token=1#2.pdf", "s3://b/a@b?key=1.pdf", "abfs://box@account.test/a.pdf"])
def test_names_are_not_taken_for_secrets(address):
    assert source_at(address).uri == address


@pytest.mark.parametrize(
    ("address", "path"),
    [("https://h.test/x/caf%C3%A9 1.pdf?v=2", "café 1.pdf"), ("https://h.test/a%2F..", "document"), ("/a/b", "b")],
)
def test_a_path_stays_below_its_folder(address, path):
    assert source_at(address).path == path


@pytest.mark.parametrize(
    ("settings", "inputs"),
    [
        ({"storage_options": {"s3": {"secret": "hunter2"}}}, []),
        ({"storage_options": {"gs": {"token": {"private_key": "hunter2"}}}}, []),
        ({"storage_options": {"s3": {"endpoint_url": "https://ann:hunter2@h.test"}}}, []),
        ({"http_headers": {"https://h.test": {"Cookie": "hunter2"}}}, []),
        ({"password_file": "sftp://ann:hunter2@h.test/passwords"}, []),
        ({}, [f"{PLAIN}&X-Amz-Signature=hunter2"]),
    ],
)
def test_a_literal_secret_is_kept_out_of_a_graph(settings, inputs):
    with pytest.raises(UsageError) as caught:
        refuse_literal_secrets(Options(**settings), inputs)
    assert "hunter2" not in str(caught.value)


def test_variables_and_plain_settings_may_go_in_a_graph():
    storage = {"s3": {"secret": "${SECRET}", "anon": False, "endpoint_url": PLAIN}, "gs": {"token": "google_default"}}
    headers = {"https://h.test": {"Authorization": "Bearer ${TOKEN}", "User-Agent": "Ours"}}
    assert refuse_literal_secrets(Options(storage_options=storage, http_headers=headers), [PLAIN, "/data"]) is None


def test_a_local_file_needs_no_network_library():
    script = (
        "import sys; from pagebeam import Options; from pagebeam.inputs.reader import read_bytes;"
        "read_bytes(sys.executable, Options()); print({'fsspec', 'aiohttp', 'tenacity'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_deleted_working_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    with pytest.raises(UsageError, match="working folder has been deleted"):
        checked_address("a.pdf")
    assert checked_address("/data/a.pdf") == "/data/a.pdf"


@pytest.mark.parametrize(
    ("address", "uri"),
    [
        ("https://h.test/a.pdf;jsessionid=hunter2", "https://h.test/a.pdf;jsessionid=***"),
        ("https://h.test/a.pdf;JSESSIONID=hunter2.n1?id=7", "https://h.test/a.pdf;JSESSIONID=***?id=7"),
        ("https://h.test/x;jsessionid=hunter2/a.pdf", "https://h.test/x;jsessionid=***/a.pdf"),
        ("https://h.test/a.pdf%3Bjsessionid%3Dhunter2", "https://h.test/a.pdf%3Bjsessionid%3D***"),
        ("https://h.test/x;v=1/a.pdf?token=hunter2", "https://h.test/x;v=1/a.pdf?token=***"),
        ("https://h.test/a.pdf?PHPSESSID=hunter2&sid=hunter2", "https://h.test/a.pdf?PHPSESSID=***&sid=***"),
        ("https://h.test/(S(hunter2))/a.pdf", "https://h.test/(S(***))/a.pdf"),
        ("https://h.test/a.pdf&token=hunter2", "https://h.test/a.pdf&token=***"),
        ("/h.test/a.pdf;jsessionid=hunter2", "/h.test/a.pdf;jsessionid=***"),
    ],
)
def test_a_session_is_masked_and_no_part_of_a_files_name(address, uri):
    source = source_at(address)
    assert (source.uri, source.root.partition("#")[0], source.path) == (uri, uri, "a.pdf")
    assert source.document_id == blake2b(address.encode(), digest_size=16).hexdigest()  # As older ledgers hold it.


@pytest.mark.parametrize("scheme", ["https", "sftp"])
@pytest.mark.parametrize("password", ["hun/ter2", "hun?ter2", "hun#ter2"])
def test_a_password_that_was_not_escaped_is_masked_too(scheme, password):
    source = source_at(f"{scheme}://ann:{password}@host/a.pdf")
    assert [
        text for text in (source.uri, source.root.partition("#")[0], source.path) if "hun" in text or "ter2" in text
    ] == []
