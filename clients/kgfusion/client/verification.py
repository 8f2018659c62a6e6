from kgfusion.client.connection import Connection


class VerificationCalls(Connection):
    pass
