from kgfusion.client.connection import Connection


class SparqlCalls(Connection):
    pass
