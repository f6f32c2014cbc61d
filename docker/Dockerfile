# docker build -f docker/Dockerfile -t pressmark .

FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY docker/requirements.lock ./
RUN python -m venv /opt/pressmark \
    && /opt/pressmark/bin/pip install --no-cache-dir --only-binary :all: --require-hashes -r requirements.lock
COPY pyproject.toml README.md LICENSE ./
COPY shared shared
COPY services services
RUN /opt/pressmark/bin/pip install --no-cache-dir --no-deps --no-build-isolation . \
    && /opt/pressmark/bin/pip uninstall --yes hatchling editables pip
# The encoder, and what the built-in classifier learns with it, so that no container needs the hub or a long start.
RUN echo '{"title": "Volcanoes"}' > /tmp/book.jsonl \
    && XDG_CACHE_HOME=/opt/pressmark/share HF_HOME=/tmp/hub NUMBA_CACHE_DIR=/tmp/kernels \
        /opt/pressmark/bin/pressmark classify /tmp/book.jsonl \
    && ls /opt/pressmark/share/pressmark/encoder-*.safetensors

FROM python:3.11-slim-bookworm
LABEL org.opencontainers.image.title="Pressmark" org.opencontainers.image.licenses="Apache-2.0"
# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin pressmark \
    && install -d -o 10001 -g 10001 -m 700 /data /kernels
COPY --from=build /opt/pressmark /opt/pressmark
ENV PATH=/opt/pressmark/bin:$PATH \
    HOME=/data \
    PYTHONUNBUFFERED=1 \
    PRESSMARK_DATA_DIR=/data \
    PRESSMARK_HOST=0.0.0.0 \
    PRESSMARK_PORT=8000 \
    PRESSMARK_LOG_FORMAT=json
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
# The first start on a processor compiles the kernels.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10m \
    CMD ["python", "-c", "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.environ['PRESSMARK_PORT'])); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["pressmark"]
CMD ["serve"]
