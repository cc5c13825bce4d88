# Adds mcprace to the image that your server needs. The context is the folder that scripts/dist writes, on Linux.
ARG BASE=debian:stable-slim
FROM ${BASE}
ADD mcprace-*-linux-*.tar.gz /opt/
ENV LC_ALL=C.UTF-8
# The first start prepares the later ones.
RUN ln -s /opt/mcprace-*/bin/mcprace /usr/local/bin/mcprace && mcprace plan --help >/dev/null
WORKDIR /work
ENTRYPOINT ["mcprace"]
