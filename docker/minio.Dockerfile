# MinIO's makers no longer publish an image. This builds their last release the way they advise.

FROM --platform=$BUILDPLATFORM golang:1.25-bookworm AS build
ARG TARGETARCH
# A cross-compiled program lands in a subfolder of /go/bin.
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go install -trimpath -ldflags '-s -w' \
  github.com/minio/minio@RELEASE.2025-10-15T17-29-55Z \
  && find /go/bin -type f -name minio -exec mv {} /minio \;

FROM alpine:3.23
RUN apk add --no-cache curl && mkdir -p /data/minio && chown 1000:1000 /data/minio
COPY --from=build /minio /usr/local/bin/minio
ENV HOME=/tmp MINIO_BROWSER=off MINIO_UPDATE=off
USER 1000:1000
EXPOSE 9000
ENTRYPOINT ["minio"]
CMD ["server", "--quiet", "--address", "0.0.0.0:9000", "/data/minio"]
