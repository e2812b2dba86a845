ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
COPY tools/setup tools/setup
RUN tools/setup server
COPY CMakeLists.txt ./
COPY cmake cmake
COPY proto proto
COPY common common
COPY server server
COPY client client
RUN cmake -S . -B build -G Ninja -DDROVER_VIEWER=OFF -DDROVER_TESTS=OFF \
 && cmake --build build --parallel "$(nproc)" \
 && cmake --install build --strip --prefix /installed

FROM ${BASE}
RUN apt-get update -qq \
 && apt-get install -y -qq --no-install-recommends libfmt9 libhwy1 libprotobuf32 libpugixml1v5 libsodium23 libspdlog1.10 \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/*
COPY --from=build /installed /usr/local
COPY LICENSE /usr/local/share/drover/
USER 65532:65532
ENV DROVER_BIND=all
EXPOSE 7777/tcp 7777/udp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["drover-server", "health"]
ENTRYPOINT ["drover-server"]
