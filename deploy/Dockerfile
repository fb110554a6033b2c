# Every image: docker build -f deploy/Dockerfile --build-arg IMAGE=desk -t stormplan/desk:0.1.0 .
# IMAGE names a group `image-IMAGE` of pyproject.toml.

FROM python:3.11-slim-trixie AS base

FROM base AS uv
# A mirror of PyPI, if you use one.
ARG PIP_INDEX_URL
ARG UV_DEFAULT_INDEX
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /build

FROM uv AS wheel
ARG UV_DEFAULT_INDEX
COPY LICENSE README.md pyproject.toml ./
COPY src src
COPY services services
RUN uv build --wheel

FROM uv AS environment
ARG UV_DEFAULT_INDEX
ARG IMAGE
COPY pyproject.toml deploy/versions.txt ./
RUN uv venv --relocatable env \
    && uv pip install --python env --only-binary :all: --group "image-$IMAGE" -c versions.txt
# Each server needs the manifests of all, but only the extractor needs its weights.
COPY --from=wheel /build/dist dist
RUN uv pip install --python env --no-deps dist/*.whl \
    && if [ "${IMAGE%-gpu}" != extractor ]; then \
        rm -r env/lib/python3.11/site-packages/stormplan_extractor/models; \
    fi
# The advisor's English models are fetched now, so that no container needs the internet.
ARG ADVISOR_MODELS=yes
ARG HF_ENDPOINT=https://huggingface.co
RUN if [ "$IMAGE $ADVISOR_MODELS" = "advisor yes" ]; then \
        env/bin/stormplan advise models --out env/models; \
    fi

FROM base
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin stormplan \
    && install --directory --owner 10001 --group 10001 --mode 700 /data
COPY --from=environment /build/env /opt/stormplan
# The root file system is read-only, so numba and the other caches go under /tmp.
ENV PATH=/opt/stormplan/bin:$PATH \
    HOME=/tmp \
    NUMBA_CACHE_DIR=/tmp/numba \
    STORMPLAN_ADVISOR_EMBEDDER=/opt/stormplan/models/embedder \
    STORMPLAN_ADVISOR_ENTAILER=/opt/stormplan/models/entailer \
    STORMPLAN_DATA=/data \
    STORMPLAN_HOST=0.0.0.0 \
    STORMPLAN_PORT=50051 \
    STORMPLAN_LOOPBACK_PORT=50050 \
    STORMPLAN_METRICS_PORT=9464
USER 10001:10001
WORKDIR /data
VOLUME ["/data", "/tmp"]
HEALTHCHECK --interval=10s --timeout=10s --start-period=2m \
    CMD ["python", "-P", "-m", "stormplan.serving.probe", "50050"]
ENTRYPOINT ["stormplan"]
