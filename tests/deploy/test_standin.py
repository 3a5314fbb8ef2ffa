import queue
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import requests
import stripe

from deploy.standin import StandIn, demo_account_id

KEY, SECRET = "sk_test_standin", "whsec_standin"
JIXING = {"stripe_account": demo_account_id("jixing")}


def sdk(url, key=KEY):
    return stripe.StripeClient(key, base_addresses={"api": url}, max_network_retries=0)


def open_page(url, *, cents=74704, name="Deposit", options=JIXING, **params):
    price = {"currency": "myr", "unit_amount": cents, "product_data": {"name": name}}
    return sdk(url).v1.checkout.sessions.create(
        {
            "mode": "payment",
            "success_url": "http://jixing.localhost/paid/",
            "line_items": [{"quantity": 1, "price_data": price}],
            **params,
        },
        options,
    )


def submit(url, **form):
    return requests.post(url, form, allow_redirects=False)


@pytest.fixture
def server(tmp_path):
    with StandIn(data=tmp_path, secret_key=KEY, webhook_secret=SECRET) as running:
        yield running


@pytest.fixture
def payment(server):
    return server.pay(open_page(server.url).id, webhook="never")["payment_intent"]


@pytest.mark.parametrize(
    ("params", "complaint"),
    [
        ({"payment_method_types": ["card"]}, "unknown parameter: payment_method_types"),
        ({"adaptive_pricing": {"on": True}}, r"unknown parameter: adaptive_pricing\[on\]"),
        ({"expires_at": "soon"}, "Invalid value for expires_at"),
        ({"expires_at": 60}, "30 minutes to 24 hours"),
        ({"expires_at": 2**33}, "30 minutes to 24 hours"),
        ({"cents": 199}, "below the smallest charge"),
        ({"options": {"stripe_account": "acct_nobody"}}, "No such v2.core.account"),
    ],
)
def test_refuses_what_stripe_would(server, params, complaint):
    with pytest.raises(stripe.InvalidRequestError, match=complaint):
        open_page(server.url, **params)


def test_refuses_another_key(server):
    with pytest.raises(stripe.AuthenticationError):
        sdk(server.url, "sk_test_other").v2.core.accounts.retrieve(demo_account_id("jixing"))


def test_one_account_cannot_refund_anothers_payment(server, payment):
    with pytest.raises(stripe.InvalidRequestError, match="No such payment_intent"):
        sdk(server.url).v1.refunds.create(
            {"payment_intent": payment}, {"stripe_account": demo_account_id("orchid")}
        )


def test_page_says_it_is_not_stripe_and_keeps_text_as_text(server):
    html = requests.get(open_page(server.url, name="<b>吉星</b>").url).text
    assert "This is not Stripe" in html
    assert "&lt;b&gt;吉星&lt;/b&gt;" in html
    assert "RM 747.04" in html


def test_a_decline_leaves_the_page_open_and_paying_twice_charges_once(server):
    page = open_page(server.url)
    assert 'role="alert" >The payment was declined' in submit(page.url, outcome="declined").text
    assert submit(page.url, outcome="perhaps").status_code == 400
    assert server.statement() == []
    for _ in range(2):
        answer = submit(page.url, outcome="paid")
        assert (answer.status_code, answer.headers["Location"]) == (303, page.success_url)
    assert [payment["paid"] for payment in server.statement()] == [74704]


@pytest.mark.parametrize(("webhook", "copies"), [("once", 1), ("twice", 2), ("never", 0)])
def test_the_form_chooses_how_often_the_signed_webhook_comes(server, webhook, copies):
    page = open_page(server.url)
    submit(page.url, outcome="paid", webhook=webhook)
    events = [
        stripe.Webhook.construct_event(sent.body, sent.signature, SECRET)
        for sent in server.outbox.take()
    ]
    assert [event.data.object.id for event in events] == [page.id] * copies


def test_pages_expire_and_webhooks_wait_by_the_clock(server, time_machine):
    page = open_page(server.url, expires_at=int(time.time()) + 1900)
    server.faults.webhook_delay = 60
    time_machine.move_to(datetime.now(UTC) + timedelta(seconds=1901))
    assert submit(page.url, outcome="paid").status_code == 410
    assert server.outbox.take() == []
    time_machine.shift(61)
    assert [sent.type for sent in server.outbox.take()] == ["checkout.session.expired"]


def test_an_idempotency_key_replays_its_first_answer_for_a_day(server, payment, time_machine):
    def refund(cents, key):
        return sdk(server.url).v1.refunds.create(
            {"payment_intent": payment, "amount": cents}, {**JIXING, "idempotency_key": key}
        )

    first = refund(74704, "a")
    assert refund(74704, "a").id == first.id
    with pytest.raises(stripe.IdempotencyError):
        refund(1, "a")
    for _ in range(2):
        with pytest.raises(stripe.InvalidRequestError, match="has been refunded"):
            refund(100, "b")
        server.fail_refund(first.id)
    time_machine.move_to(datetime.now(UTC) + timedelta(hours=25))
    assert refund(100, "b").amount == 100


def test_controls_work_over_http(server, payment):
    def control(name, **arguments):
        return requests.post(f"{server.url}/control/{name}", json=arguments)

    refund = control("refund", payment_intent=payment, amount=700).json()
    control("refund", payment_intent=payment, amount=4)
    control("fail_refund", refund=refund["id"])
    control("dispute", payment_intent=payment)
    (books,) = requests.get(f"{server.url}/control/books").json()["payments"]
    assert (books["paid"], books["refunded"], books["disputed"]) == (74704, 4, 74700)
    assert "RM 747.00" in requests.get(server.url).text

    assert control("faults", colour="red").status_code == 400
    assert control("refund", amount="lots").status_code == 400
    control("faults", fail_next=1)
    with pytest.raises(stripe.APIError):
        open_page(server.url)
    assert open_page(server.url).status == "open"


def test_books_and_unsent_webhooks_outlive_a_crash(tmp_path):
    heard, accepting = queue.Queue(), threading.Event()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if accepted := accepting.is_set():
                heard.put((self.headers["Host"], body, self.headers["Stripe-Signature"]))
            self.send_response(200 if accepted else 503)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.05], daemon=True).start()
        host = f"localhost:{receiver.server_port}"
        webhook_url = f"http://{host}/stripe/webhook"
        command = [sys.executable, "-m", "deploy.standin", "--port", "0", "--data", tmp_path]
        command += ["--secret-key", KEY, "--webhook-secret", SECRET, "--webhook-url", webhook_url]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                page = open_page(process.stdout.readline().split()[-1].rstrip("/"))
                submit(page.url, outcome="paid")
            finally:
                process.kill()
        accepting.set()
        with StandIn(
            data=tmp_path, secret_key=KEY, webhook_secret=SECRET, webhook_url=webhook_url
        ) as again:
            assert [payment["paid"] for payment in again.statement()] == [74704]
            sent_to, body, signature = heard.get(timeout=20)
        receiver.shutdown()
    assert sent_to == host
    assert stripe.Webhook.construct_event(body, signature, SECRET).data.object.id == page.id
