from typing import Any

from django.db.models import BaseConstraint


class AppendOnly(BaseConstraint):
    """PostgreSQL refuses to change or delete a row of the table."""

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        schema_editor.deferred_sql.append(self.create_sql(model, schema_editor))

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        table = model._meta.db_table
        return f"""
            CREATE FUNCTION {self.name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                RAISE restrict_violation USING MESSAGE = 'Rows of {table} are only ever added.';
            END $$;
            CREATE TRIGGER {self.name} BEFORE UPDATE OR DELETE ON {table}
                FOR EACH ROW EXECUTE FUNCTION {self.name}()
        """

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return f"DROP FUNCTION {self.name} CASCADE"

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """No single row can break it."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AppendOnly) and other.name == self.name
