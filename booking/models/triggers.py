from typing import Any

from django.db.models import BaseConstraint


class Triggers(BaseConstraint):
    """A rule that PostgreSQL keeps by triggers. `makemigrations` notices when its SQL changes."""

    def __init__(self, *, name: str, create: str, drop: str) -> None:
        super().__init__(name=name)
        self.create, self.drop = create, drop

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        schema_editor.deferred_sql.append(self.create)

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        return self.create

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return self.drop

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """No single row can break it."""

    def deconstruct(self) -> Any:
        path, args, kwargs = super().deconstruct()
        return path, args, {**kwargs, "create": self.create, "drop": self.drop}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Triggers) and other.deconstruct() == self.deconstruct()
