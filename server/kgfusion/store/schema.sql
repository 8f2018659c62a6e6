CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- AUTOINCREMENT throughout: an id that is never reused cannot inherit what was learned of its last owner.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    filename TEXT NOT NULL,
    origin TEXT NOT NULL,
    options TEXT NOT NULL,
    report TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE sources (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, prior REAL);

CREATE TABLE file_sources (
    file INTEGER NOT NULL,
    source INTEGER NOT NULL,
    claims INTEGER NOT NULL,
    completeness REAL NOT NULL,
    PRIMARY KEY (file, source)
) WITHOUT ROWID;

CREATE TABLE fields (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER NOT NULL,
    name TEXT NOT NULL,
    predicate TEXT NOT NULL,
    role INTEGER NOT NULL,
    profile TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX fields_by_file ON fields (file);

-- The vector of each distinct field name, as int8.
CREATE TABLE field_vectors (name TEXT PRIMARY KEY, vector BLOB NOT NULL);

-- `voices` counts the sources that speak of the record.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    iri TEXT NOT NULL,
    voices INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX records_by_iri ON records (iri) WHERE iri != '';

CREATE TABLE claims (
    record INTEGER NOT NULL,
    position INTEGER NOT NULL,
    field INTEGER NOT NULL,
    source INTEGER NOT NULL,
    text TEXT NOT NULL,
    place TEXT NOT NULL,
    link INTEGER,
    datatype TEXT NOT NULL,
    PRIMARY KEY (record, position)
) WITHOUT ROWID;
CREATE INDEX claims_by_link ON claims (link) WHERE link IS NOT NULL;

-- From a value back to the records that give it. `key` is a digest.
CREATE TABLE value_keys (
    field INTEGER NOT NULL,
    key INTEGER NOT NULL,
    record INTEGER NOT NULL,
    PRIMARY KEY (field, key, record)
) WITHOUT ROWID;

-- The label dictionary. `signs` holds one bit for each dimension of the vector: all that a restart reads.
CREATE TABLE names (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL UNIQUE, signs BLOB);
CREATE TABLE name_vectors (name INTEGER PRIMARY KEY, vector BLOB NOT NULL);

-- `whole` marks the key of the name as a whole, as against that of its head or its reordered words.
CREATE TABLE name_keys (
    key INTEGER NOT NULL,
    name INTEGER NOT NULL,
    whole INTEGER NOT NULL,
    PRIMARY KEY (key, name)
) WITHOUT ROWID;
CREATE INDEX name_keys_by_name ON name_keys (name);

CREATE TABLE record_names (name INTEGER NOT NULL, record INTEGER NOT NULL, PRIMARY KEY (name, record)) WITHOUT ROWID;
CREATE INDEX record_names_by_record ON record_names (record);

-- JSON documents by topic: what was learned, and what users have set. `version` is the store's when written.
CREATE TABLE documents (topic TEXT PRIMARY KEY, version INTEGER NOT NULL, body TEXT NOT NULL);

-- The questions that have taught something, so that each teaches once.
CREATE TABLE questions (
    id INTEGER PRIMARY KEY,
    item TEXT NOT NULL UNIQUE,
    entity TEXT NOT NULL,
    relation TEXT NOT NULL
);
