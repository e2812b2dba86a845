# Debian 12 or 13: --build-arg BASE=debian:trixie-slim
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
COPY client client
COPY --from=page /source/client/web/dist/page client/web/dist/page
RUN cmake -S . -B build -G Ninja -DDROVER_VIEWER=OFF -DDROVER_TESTS=OFF \
 && cmake --build build --parallel "$(nproc)" \
 && cmake --install build --strip --prefix /installed --component drover-server \
 && cmake --install build --strip --prefix /installed --component drover-bots
# The packages that hold the programs' shared libraries, whose names differ from one Debian to the next.
RUN objdump -p /installed/bin/* | awk '$1 == "NEEDED" { print "*/" $2 }' | xargs dpkg-query --search >/owners \
 && sed -n 's/^\([^ :]*\):.*/\1/p' /owners | sort -u >/installed-libraries

FROM ${BASE}
COPY --from=build /installed-libraries /tmp/
RUN apt-get update -qq \
 && xargs apt-get install -y -qq --no-install-recommends ca-certificates </tmp/installed-libraries \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/* /tmp/installed-libraries
COPY --from=build /installed /usr/local
COPY LICENSE /usr/local/share/drover/
# A volume that is mounted here takes its owner from this folder.
RUN install -d -o 65532 -g 65532 /var/lib/drover
USER 65532:65532
ENV DROVER_BIND=all
EXPOSE 7777/tcp 7777/udp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["drover-server", "health"]
ENTRYPOINT ["drover-server"]
