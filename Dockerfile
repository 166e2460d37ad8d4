FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/desk && /opt/desk/bin/pip install --no-cache-dir '.[production]'

FROM python:3.12-slim
RUN useradd --system --uid 10001 desk && install -d -o desk -m 700 /data
COPY --from=build /opt/desk /opt/desk
ENV PATH=/opt/desk/bin:$PATH VERDICTS_DATA_DIR=/data PYTHONUNBUFFERED=1
USER desk
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["verdicts", "serve", "--host", "0.0.0.0"]
