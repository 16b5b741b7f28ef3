FROM python:3.11-slim
COPY pyproject.toml README.md LICENSE packaging/constraints.txt packaging/server/requirements.py /source/
# All but Qt and the desktop's notifications.
RUN python /source/requirements.py /source/pyproject.toml > /source/requirements.txt \
    && pip install --no-cache-dir --constraint /source/constraints.txt --requirement /source/requirements.txt
COPY app /source/app
COPY resources /source/resources
RUN pip install --no-cache-dir --no-deps /source && useradd --create-home sayso
USER sayso
ENV SAYSO_HOME=/home/sayso/hub
