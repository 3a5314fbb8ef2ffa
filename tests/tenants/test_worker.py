from deploy.runtime.installation import Installation
from deploy.runtime.services.valkey import valkey
from tenants.jobs.broker import app


def test_a_worker_that_was_busy_when_the_broker_died_asks_for_more(tmp_path):
    with valkey(Installation(tmp_path)) as server, app.connection_for_read(server.url) as broker:
        queue = broker.SimpleQueue("nudges")
        queue.consumer.qos(prefetch_count=1)
        queue.put("look")
        message = queue.get(timeout=10)
        assert not queue.channel.qos.can_consume()
        server.process.kill()
        message.ack()
        assert queue.channel.qos.can_consume()
