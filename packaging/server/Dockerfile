FROM python:3.11-slim
COPY pyproject.toml README.md LICENSE packaging/constraints.txt /source/
COPY app /source/app
COPY resources /source/resources
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[postgres]' \
    && useradd --create-home sayso
USER sayso
ENV SAYSO_HOME=/home/sayso/hub
