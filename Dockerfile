# Any Debian or Ubuntu base with Python 3.11 or later will do. docs/container.md has the details.
ARG BASE_IMAGE=nvidia/cuda:13.0.1-base-ubuntu24.04
FROM ${BASE_IMAGE}

RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates git python3 python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system --add safe.directory '*' \
    && python3 -m venv /opt/drbench
ENV PATH=/opt/drbench/bin:$PATH

# The package index of another CUDA build of torch, for cards that the default build has dropped.
ARG TORCH_INDEX_URL=""
COPY requirements.lock /opt/drbench/
RUN pip install --no-cache-dir -c /opt/drbench/requirements.lock \
    ${TORCH_INDEX_URL:+--index-url "$TORCH_INDEX_URL"} torch torchvision

COPY . /tmp/source
RUN pip install --no-cache-dir -c /opt/drbench/requirements.lock /tmp/source \
    && install -m 755 /tmp/source/docker/entrypoint /usr/local/bin/entrypoint \
    && drbench init /workspace --study demo \
    && touch /workspace/.in-image \
    && chmod -R a+rwX /workspace \
    && rm -rf /tmp/source /var/tmp/dvc

USER 1000:1000
WORKDIR /workspace
ENTRYPOINT ["entrypoint"]
CMD ["dvc", "repro"]
