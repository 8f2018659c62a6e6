from tests.query.stores import store as store
