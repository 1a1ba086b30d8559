# From the repository's root: docker build -f docker/Dockerfile -t spate .
ARG BASE=docker.io/library/debian:bookworm-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install -y --no-install-recommends busybox ca-certificates
WORKDIR /source
COPY . .
RUN ./run build

# The image is the program, busybox for the health check, the libraries that these two load, and the
# certificates that webhooks are verified with.
WORKDIR /image
RUN install -Ds /source/build/spate usr/bin/spate && install /bin/busybox usr/bin/ \
 && ln -s busybox usr/bin/wget && ln -s busybox usr/bin/sh && ln -s usr/bin bin \
 && ldd usr/bin/spate usr/bin/busybox | grep -oP '\s\K/\S+' | sort -u | xargs cp -L --parents -t . \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt etc/ssl/certs/ca-certificates.crt \
 && install -d etc/fonts /replays \
 && echo '<fontconfig><dir>/usr/share/fonts</dir><cachedir>/tmp</cachedir></fontconfig>' >etc/fonts/fonts.conf \
 && echo 'spate:x:7447:7447::/replays:/bin/sh' >etc/passwd && echo 'spate:x:7447:' >etc/group

FROM scratch
COPY --from=build /image /
COPY --from=build --chown=7447:7447 /replays /replays
USER 7447:7447
WORKDIR /replays
ENV PATH=/usr/bin SPATE_LISTEN=0.0.0.0:7447 SPATE_DATA=/replays/data
# `docker stop` kills after 10 s, and an image cannot ask for longer. Matches must end before that,
# to get their results and whole recordings. Raise this together with `docker run --stop-timeout`.
ENV SPATE_DRAIN_TIME=5
EXPOSE 7447
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s \
  CMD ["sh", "-c", "wget -q -Y off -O /dev/null http://127.0.0.1:${SPATE_LISTEN##*:}/healthz"]
ENTRYPOINT ["spate"]
CMD ["serve"]
