from kgfusion.client.connection import Connection


class SchemaCalls(Connection):
    pass
