ARG BASE=python:3.13-slim
FROM $BASE

ENV PATH=/opt/double-feature/bin:$PATH
COPY requirements.txt /source/
RUN python3 -m venv /opt/double-feature && pip install --no-cache-dir -r /source/requirements.txt
COPY . /source/
# Any user may write to /data, so that `--user` works with a new volume too.
RUN pip install --no-cache-dir --no-deps /source && install -d -m 1777 /data

USER 1000:1000
WORKDIR /data
ENV HOME=/data RECSITE_DATA_DIR=/data NUMBA_CACHE_DIR=/data/compiled PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
# The first start loads the demo data and builds a model before it opens the port.
HEALTHCHECK --start-period=10m --interval=30s --timeout=10s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["double-feature"]
CMD ["serve", "--host", "0.0.0.0"]
