FROM python:3.11-slim AS build
RUN python -m venv /opt/kgfusion
ENV PATH=/opt/kgfusion/bin:$PATH PIP_NO_CACHE_DIR=1 HF_HOME=/opt/models
WORKDIR /src
COPY constraints.txt ./
# PyPI's build of PyTorch for Linux brings gigabytes of GPU libraries.
RUN pip install --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu --no-deps torch
COPY . .
RUN pip install --constraint constraints.txt .
# Puts the default model in the image, so that a container needs no network.
RUN kgfusion add clients/kgfusion/cli/demo_sources --store /tmp/store

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home kgfusion && install -d -o kgfusion /data
COPY --from=build /opt/kgfusion /opt/kgfusion
COPY --from=build --chown=kgfusion /opt/models /opt/models
ENV PATH=/opt/kgfusion/bin:$PATH HF_HOME=/opt/models \
    KGFUSION_STORE=/data KGFUSION_GRPC=0.0.0.0:50051 KGFUSION_HTTP=0.0.0.0:8080
USER 10001
VOLUME /data
EXPOSE 50051 8080
# It only connects, so that it works with TLS and mutual TLS too.
HEALTHCHECK CMD ["python", "-c", "import socket; socket.create_connection(('127.0.0.1', 50051), 5)"]
ENTRYPOINT ["kgfusion"]
CMD ["serve"]
