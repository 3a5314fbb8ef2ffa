# From the top of the checkout: docker build -f deploy/production/Dockerfile -t reunion .
FROM python:3.15-slim AS build
COPY . /source
RUN python -m venv /opt/reunion \
    && /opt/reunion/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.15-slim
COPY --from=build /opt/reunion /opt/reunion
RUN useradd --system --create-home --uid 10001 reunion && install -d -o reunion /data
USER reunion
ENV PATH=/opt/reunion/bin:$PATH REUNION_DATA=/data PYTHONUNBUFFERED=1
# PostgreSQL and Valkey, for running with no other container, and for backup and restore.
RUN python -c "from deploy.runtime.services.programs import program; program('postgresql'); program('valkey-server')"
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["reunion"]
CMD ["serve", "--host", "0.0.0.0"]
