# The image of deployment.yaml and cron-job.yaml. From the top of the source tree:
#   docker build --file deploy/Dockerfile --tag stowage:1.0.0 .
FROM debian:12-slim AS build
COPY . /source
WORKDIR /source
RUN bash -c 'source scripts/common.sh && install_packages dpkg-dev file'
RUN cmake -S . -B /build --log-level=WARNING -DSTOWAGE_TESTS=OFF && cmake --build /build --parallel "$(nproc)"
RUN cd /build && cpack -G DEB

FROM debian:12-slim
COPY --from=build /build/stowage*.deb /tmp/
RUN apt-get -qq update && apt-get -qq install --no-install-recommends /tmp/stowage*.deb && rm -rf /tmp/*.deb /var/lib/apt/lists/*
USER 65534
ENTRYPOINT ["kubectl-stowage"]
