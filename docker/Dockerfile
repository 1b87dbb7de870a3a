# Baton's images, made from the release archive by ./baton image cpu|cuda|rocm, which names the
# target. Each runs every role.

# Any x86-64 Linux with glibc, libstdc++, sh and coreutils. For ROCm it must hold HIP too.
ARG BASE=debian:bookworm-slim
ARG INSTALLER=mambaorg/micromamba:2

FROM ${BASE} AS baton
ARG VERSION=0.1.0
LABEL org.opencontainers.image.title=Baton org.opencontainers.image.version=${VERSION}
USER 0
ADD target/baton-${VERSION}-linux-x86_64.tar.gz /opt/
# Group 0 may write too, for platforms that choose the user themselves.
RUN ln -s "baton-$VERSION" /opt/baton \
    && mkdir -p /usr/local/bin \
    && ln -s /opt/baton/bin/baton /usr/local/bin/ \
    && install -d -o 10001 -g 0 -m 775 /cache/models /cache/kernels
ENV HOME=/tmp \
    DJL_CACHE_DIR=/tmp/djl \
    HF_HOME=/cache/models \
    XDG_CACHE_HOME=/cache/kernels
USER 10001:10001
WORKDIR /tmp
# The only places that Baton writes to, so the root can be read-only. It loads libraries from /tmp.
VOLUME ["/tmp", "/cache/models", "/cache/kernels"]
EXPOSE 8000 8100 8200
ENTRYPOINT ["/opt/baton/bin/baton"]
CMD ["--help"]

FROM ${INSTALLER} AS cuda-libraries
USER 0
ARG NIXL=false
COPY docker/cuda-libraries.sh /
RUN sh /cuda-libraries.sh "$NIXL"

FROM baton AS cuda
COPY --from=cuda-libraries /opt/cuda /opt/cuda
# The container runtime brings the driver; GKE puts it under /usr/local/nvidia. NVIDIA_VISIBLE_DEVICES
# is left to the runtime, or a container that asked for no GPU would see them all.
ENV BATON_DEVICE=cuda \
    BATON_NIXL_LIB=/opt/cuda/nixl \
    CUDA_CACHE_PATH=/cache/kernels/cuda \
    LD_LIBRARY_PATH=/opt/cuda/lib:/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility

FROM baton AS rocm
# At a cap a copy fails where it should wait, and the host pipeline has no bound on memory.
ENV BATON_DEVICE=rocm \
    BATON_UCX_LIB=/opt/rocm-ucx \
    LD_LIBRARY_PATH=/opt/rocm-ucx${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
    UCX_ROCM_IPC_SIGPOOL_MAX_ELEMS=inf \
    UCX_ROCM_COPY_SIGPOOL_MAX_ELEMS=inf \
    UCX_RMA_PPLN_ENABLE=n
USER 0
COPY docker/rocm-ucx.sh /opt/
RUN sh /opt/rocm-ucx.sh
USER 10001:10001

FROM baton AS cpu
ENV BATON_DEVICE=cpu
