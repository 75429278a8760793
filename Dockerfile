FROM python:3.11-slim

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --create-home --uid 10001 lab

USER 10001
WORKDIR /home/lab
ENV STREAMLIT_SERVER_ADDRESS=0.0.0.0 STREAMLIT_SERVER_PORT=8501 STREAMLIT_SERVER_HEADLESS=true
EXPOSE 8501

HEALTHCHECK --start-period=20s CMD python -c "import http.client, os, posixpath; \
server = http.client.HTTPConnection('127.0.0.1', int(os.environ['STREAMLIT_SERVER_PORT']), timeout=5); \
server.request('GET', posixpath.join('/', os.getenv('STREAMLIT_SERVER_BASE_URL_PATH', ''), '_stcore/health')); \
raise SystemExit(server.getresponse().read() != b'ok')"

ENTRYPOINT ["estimation-lab"]
