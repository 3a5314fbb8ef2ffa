from django.urls import path

from cms.money.views import attention, awaiting, payments, report, statements, stripe

app_name = "money"

urlpatterns = [
    path("attention/", attention.everything, name="attention"),
    path("tasks/<int:pk>/done/", attention.finish, name="finish"),
    path("stray-payments/<int:pk>/done/", attention.finish_stray, name="finish_stray"),
    path("mail/<int:pk>/", attention.job, name="job"),
    path("reservations/<int:pk>/more-time/", attention.more_time, name="more_time"),
    path("reservations/<int:pk>/payment/", payments.record, name="record"),
    path("reservations/<int:pk>/refund/", payments.refund, name="refund"),
    path("reservations/<int:pk>/till/", payments.till, name="till"),
    path("payments/<int:pk>/void/", payments.void, name="void"),
    path("refunds/<uuid:pk>/made/", payments.refunded, name="refunded"),
    path("refunds/<uuid:pk>/retry/", payments.refund_again, name="retry_refund"),
    path("payments/<int:pk>/undo-refund/", payments.refund_not_made, name="undo_refund"),
    path("receipts/<int:pk>/", payments.receipt_file, name="receipt_file"),
    path("receipts/<int:pk>/confirm/", payments.confirm, name="confirm_receipt"),
    path("receipts/<int:pk>/reject/", payments.reject, name="reject_receipt"),
    path("awaiting/", awaiting.awaiting, name="awaiting"),
    path("reservations/<int:pk>/slip/", awaiting.attach, name="attach"),
    path("statements/", statements.statements, name="statements"),
    path("statements/<int:pk>/", statements.statement, name="statement"),
    path("bank-lines/<int:pk>/undo/", statements.unmatch, name="unmatch"),
    path("report/", report.report, name="report"),
    path("stripe/", stripe.account, name="stripe"),
    path("stripe/connect/", stripe.connect, name="connect"),
    path("stripe/disconnect/", stripe.disconnect, name="disconnect"),
]
