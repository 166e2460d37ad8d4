FROM python:3.12-slim AS build
# For the built-in judges, add extras: production,nli,llm,video
ARG EXTRAS=production
WORKDIR /source
COPY . .
RUN python -m venv /opt/desk && /opt/desk/bin/pip install --no-cache-dir ".[$EXTRAS]"

FROM python:3.12-slim
RUN useradd --system --uid 10001 --home-dir /data desk && install -d -o desk -m 700 /data
COPY --from=build /opt/desk /opt/desk
ENV PATH=/opt/desk/bin:$PATH VERDICTS_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["verdicts", "serve", "--host", "0.0.0.0"]
