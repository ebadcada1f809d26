# One image for Dataflow's workers, the Flex Template's launcher, and the Python workers beside Flink.
# From the repository's root: docker build --platform linux/amd64 -f runners/Dockerfile -t IMAGE .

# The machine that runs `pagebeam run` needs the same two versions.
ARG PYTHON_VERSION=3.11
ARG BEAM_VERSION=2.79.0

FROM apache/beam_python${PYTHON_VERSION}_sdk:${BEAM_VERSION} AS beam
FROM gcr.io/dataflow-templates-base/python311-template-launcher-base:20230622_RC00 AS launcher

# The full image has the C compiler that the slim one lacks.
FROM python:${PYTHON_VERSION} AS build
WORKDIR /source
COPY LICENSE README.md pyproject.toml setup.py ./
COPY pagebeam pagebeam
COPY pipeline pipeline
COPY runners runners
COPY transforms transforms
RUN pip wheel --no-deps --wheel-dir /wheel .

FROM python:${PYTHON_VERSION}-slim
ARG BEAM_VERSION
# Debian's packages for languages other than English, such as "tesseract-ocr-deu tesseract-ocr-fra".
ARG OCR_PACKAGES=""
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr fonts-dejavu-core ${OCR_PACKAGES} \
    && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /install/
COPY --from=build /wheel /install
RUN pip install --no-cache-dir --constraint /install/requirements.txt \
    "$(echo /install/*.whl)[delta,gcp,ppocr,s3]" "apache-beam==${BEAM_VERSION}"

COPY --from=launcher /opt/google/dataflow/python_template_launcher /opt/google/dataflow/python_template_launcher
COPY runners/template.py /template/
ENV FLEX_TEMPLATE_PYTHON_PY_FILE=/template/template.py

COPY --from=beam /opt/apache/beam /opt/apache/beam
# Otherwise each Beam worker first makes a virtual environment, and Flink starts a worker for each step.
ENV RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1
ENTRYPOINT ["/opt/apache/beam/boot"]
