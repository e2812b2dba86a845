ARG BASE=debian:bookworm-slim

FROM ${BASE} AS page
WORKDIR /source
COPY tools/setup tools/setup
RUN tools/setup web
COPY tools/web tools/web
COPY proto proto
COPY client/web client/web
ARG NODE_EXTRA_CA_CERTS
RUN tools/web build

FROM ${BASE} AS build
WORKDIR /source
COPY tools/setup tools/setup
RUN tools/setup server
COPY CMakeLists.txt ./
COPY cmake cmake
COPY proto proto
COPY common common
COPY include include
COPY server server
COPY client/CMakeLists.txt client/connection_options.h client/
COPY client/sdk client/sdk
COPY client/bots client/bots
COPY --from=page /source/client/web/dist/page client/web/dist/page
RUN cmake -S . -B build -G Ninja -DDROVER_VIEWER=OFF -DDROVER_TESTS=OFF \
 && cmake --build build --parallel "$(nproc)" \
 && cmake --install build --strip --prefix /installed --component drover-server \
 && cmake --install build --strip --prefix /installed --component drover-bots

FROM ${BASE}
RUN apt-get update -qq \
 && apt-get install -y -qq --no-install-recommends ca-certificates libfmt9 libhwy1 liblua5.4-0 \
      libprometheus-cpp-core1.0 libprotobuf32 libpugixml1v5 libsodium23 libspdlog1.10 libssl3 libzstd1 \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/*
COPY --from=build /installed /usr/local
COPY LICENSE /usr/local/share/drover/
USER 65532:65532
ENV DROVER_BIND=all
EXPOSE 7777/tcp 7777/udp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["drover-server", "health"]
ENTRYPOINT ["drover-server"]
