from kgfusion.client.connection import Connection


class OntologyCalls(Connection):
    pass
