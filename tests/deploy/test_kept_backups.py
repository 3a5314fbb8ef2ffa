import datetime as dt
from zipfile import ZipFile

import pytest

from deploy.backups import kept
from deploy.commands import backup, checkups
from deploy.runtime.installation import OperatorError
from tenants import disk
from tenants.models import Restaurant

START = dt.datetime(2027, 1, 1, tzinfo=dt.UTC)


@pytest.fixture
def data(tmp_path, monkeypatch):
    """An installation with the embedded database, whose dump is made in no time."""
    monkeypatch.setenv("REUNION_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(backup.database, "dump", lambda output: output.write(b"dumped"))
    return tmp_path / "data"


def test_a_day_a_week_and_a_month_of_backups_stay():
    times = set()
    for n in range(4 * 60):
        times = kept.worth_keeping({*times, START + n * kept.EVERY})
    assert [f"{each:%d %b %H}" for each in sorted(times)] == [
        *["14 Feb 18", "21 Feb 18"],
        *[f"{day} Feb 18" for day in range(23, 29)],
        *["01 Mar 00", "01 Mar 06", "01 Mar 12", "01 Mar 18"],
    ]


@pytest.mark.parametrize("where", ["disk", pytest.param("bucket", marks=pytest.mark.live)])
def test_backups_are_taken_when_due_pruned_and_fetched(database, data, request, where):
    place = request.getfixturevalue("bucket") / "_backups" if where == "bucket" else None
    place = place or data / "backups"
    today = dt.datetime.now(dt.UTC).replace(hour=12, minute=0, second=0, microsecond=0)
    place.mkdir(parents=True)
    for days in range(1, 60):
        (place / (today - dt.timedelta(days=days)).strftime(kept.NAME)).write_text("old")
    (place / "my own.zip").write_text("not one of ours")

    backup.back_up_if_due()
    backup.back_up_if_due()
    *_, yesterdays, newest = (backups := kept.Shelf().backups()).values()
    assert 9 <= len(backups) <= 11 and len(list(place.iterdir())) == len(backups) + 1
    assert (place / yesterdays).read_text() == "old"
    with kept.Shelf().fetched(newest) as file, ZipFile(file) as archive:
        assert archive.read("database.sql") == b"dumped"


def test_one_that_fails_or_has_no_room_costs_no_older_one(database, data, monkeypatch):
    (data / "backups").mkdir(parents=True)
    for hour in range(9):
        (data / "backups" / f"reunion-20200101-0{hour}0000Z.zip").write_text("old")
    monkeypatch.setattr(backup.database, "dump", lambda output: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        backup.back_up_if_due()
    monkeypatch.setattr(disk, "KEPT_FREE_BYTES", 10**18)
    with pytest.raises(OperatorError, match="no room"):
        backup.back_up_if_due()
    assert len(list(data.rglob("*.zip"))) == 9


def test_doctor_fails_when_the_last_backup_is_old_or_never_came(database, data, time_machine):
    Restaurant.objects.update(created_at=START)
    time_machine.move_to(START + dt.timedelta(minutes=30), tick=False)
    assert "yet to be taken" in checkups.backups()
    time_machine.shift(dt.timedelta(days=1))
    with pytest.raises(OperatorError, match="yet to be taken"):
        checkups.backups()
    backup.back_up_if_due()
    assert [file.stat().st_mode & 0o077 for file in (data / "backups").iterdir()] == [0]
    assert "was taken on 2027-01-02 at 00:30" in checkups.backups()
    time_machine.shift(dt.timedelta(hours=14))
    with pytest.raises(OperatorError, match="was taken on 2027-01-02"):
        checkups.backups()
