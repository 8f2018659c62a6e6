"""SQL as databases dump it and as people write it."""

import pytest

from kgfusion.builders.graph import ReadError
from kgfusion.builders.schemas.formats import read_schema

POSTGRES = r"""
\restrict abc
SET statement_timeout = 0;
CREATE FUNCTION public.f() RETURNS void AS $$ BEGIN CREATE TABLE hidden (x int); END; $$ LANGUAGE plpgsql;
--
-- Name: customers; Type: TABLE; Schema: public; Owner: shop
--
CREATE TABLE public.customers (id integer NOT NULL, name character varying(40) DEFAULT ''::character varying);
ALTER TABLE public.customers OWNER TO shop;
COMMENT ON TABLE public.customers IS 'People who buy';
COMMENT ON COLUMN public.customers.name IS 'The buyer''s name; in full';
CREATE TABLE public.orders (buyer integer, placed timestamp with time zone);
COPY public.customers (id, name) FROM stdin;
1	O'Brien
\.
ALTER TABLE ONLY public.customers ADD CONSTRAINT pk PRIMARY KEY (id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT fk FOREIGN KEY (buyer) REFERENCES public.customers(id) ON DELETE CASCADE;
"""
MYSQL = r"""
/*!40101 SET NAMES utf8 */;
DROP TABLE IF EXISTS `customers`;
CREATE TABLE `customers` (
  `id` int(11) unsigned NOT NULL AUTO_INCREMENT,
  `name` varchar(40) CHARACTER SET utf8mb4 DEFAULT NULL COMMENT 'The buyer\'s name; in full',
  PRIMARY KEY (`id`), KEY `by_name` (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8 COMMENT='People who buy';
INSERT INTO `customers` VALUES (1,'O\'Brien');
CREATE TABLE `orders` (`buyer` int, `placed` datetime,
  CONSTRAINT `fk` FOREIGN KEY (`buyer`) REFERENCES `customers` (`id`));
"""
SQL_SERVER = """
USE [shop]
GO
CREATE TABLE [dbo].[customers](
  [id] [int] IDENTITY(1,1) NOT NULL,
  [name] [nvarchar](max) NULL,
 CONSTRAINT [PK] PRIMARY KEY CLUSTERED ([id] ASC)WITH (PAD_INDEX = OFF, ALLOW_ROW_LOCKS = ON) ON [PRIMARY]
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
GO
CREATE TABLE [dbo].[orders]([buyer] [int], [placed] [datetime2](7))
GO
ALTER TABLE [dbo].[orders]  WITH CHECK ADD  CONSTRAINT [FK] FOREIGN KEY([buyer])
REFERENCES [dbo].[customers] ([id])
GO
EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'The buyer''s name; in full',
 @level0type=N'SCHEMA',@level0name=N'dbo', @level1type=N'TABLE',@level1name=N'customers',
 @level2type=N'COLUMN',@level2name=N'name'
GO
EXEC sp_addextendedproperty N'MS_Description', N'People who buy', N'SCHEMA', N'dbo', N'TABLE', N'customers'
GO
"""
ORACLE = """
CREATE TABLE "SHOP"."customers" ("id" NUMBER(10,0) NOT NULL ENABLE, "name" VARCHAR2(40 BYTE),
  CONSTRAINT "PK" PRIMARY KEY ("id") ENABLE) SEGMENT CREATION IMMEDIATE PCTFREE 10 TABLESPACE "USERS";
COMMENT ON COLUMN "SHOP"."customers"."name" IS 'The buyer''s name; in full';
COMMENT ON TABLE "SHOP"."customers" IS 'People who buy';
CREATE TABLE orders (buyer NUMBER REFERENCES customers, placed DATE);
"""
BIGQUERY = """
CREATE TABLE `shop.customers` (
  id INT64, name STRING OPTIONS(description="The buyer's name; in full"), PRIMARY KEY (id) NOT ENFORCED
) OPTIONS(description="People who buy");
CREATE TABLE shop.orders (buyer INT64 REFERENCES shop.customers(id), placed TIMESTAMP);
"""
BY_HAND = """
-- Shop, version 2

-- People who buy
create table if not exists customers (
    id integer primary key autoincrement,
    name text not null -- The buyer's name; in full
)
create table orders (buyer references customers(id), placed datetime)
"""


@pytest.mark.parametrize(
    "script",
    [POSTGRES, MYSQL, SQL_SERVER, ORACLE, BIGQUERY, BY_HAND, BY_HAND.replace("\n", "\r\n")],
    ids=["postgres", "mysql", "sql server", "oracle", "bigquery", "by hand", "crlf"],
)
def test_each_dialect_gives_the_same_columns_keys_and_comments(write, script):
    schema = read_schema(write("shop.sql", script), "shop.sql")
    assert schema.tables == {"customers": "People who buy", "orders": ""}
    assert [
        (str(c.name), c.primary_key, c.references.split(".")[-1], c.description) for c in schema.columns
    ] == [
        ("customers.id", True, "", ""),
        ("customers.name", False, "", "The buyer's name; in full"),
        ("orders.buyer", False, "customers", ""),
        ("orders.placed", False, "", ""),
    ]


def test_a_comment_after_a_comma_belongs_to_the_column_on_its_line(write):
    script = "CREATE TABLE t (\n a int, -- first\n -- second\n b int,\n c int /* third */\n);"
    columns = read_schema(write("t.sql", script), "t.sql").columns
    assert [column.description for column in columns] == ["first", "second", "third"]


def test_an_index_is_no_column_and_a_column_may_be_named_like_a_keyword(write):
    script = """
        CREATE TABLE a (clustered boolean, enable int, KEY by_enable (enable), INDEX i (enable, clustered));
        CREATE TABLE b (key varchar(20), index int);
    """
    columns = read_schema(write("t.sql", script), "t.sql").columns
    assert [str(column.name) for column in columns] == ["a.clustered", "a.enable", "b.key", "b.index"]


def test_namesakes_in_two_namespaces_stay_apart_and_added_columns_count(write):
    script = "CREATE TABLE a.t (x int); CREATE TABLE b.t (y int); ALTER TABLE b.t ADD COLUMN z date;"
    columns = read_schema(write("t.sql", script), "t.sql").columns
    assert [str(column.name) for column in columns] == ["a.t.x", "b.t.y", "b.t.z"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("SELECT 1;", "no CREATE TABLE"),
        (
            "CREATE TABLE a (x int);\n\nCREATE TABLE b (y int,\n z varch",
            "line 3: this CREATE TABLE is cut off",
        ),
        ("CREATE TABLE a (x int);\nCOMMENT ON TABLE a IS 'cut", "line 2: a quote is never closed"),
        ("CREATE TABLE a (x int CHECK " + "(" * 3000 + ");", "line 1"),
    ],
    ids=["no table", "cut off", "open quote", "deep"],
)
def test_a_script_that_cannot_be_read_whole_is_refused(write, script, cause):
    with pytest.raises(ReadError, match=cause):
        read_schema(write("t.sql", script), "t.sql")


def described(write, script):
    columns = read_schema(write("t.sql", script), "t.sql").columns
    return [
        " ".join(filter(None, (str(c.name), "PK" * c.primary_key, c.references, c.description)))
        for c in columns
    ]


def test_postgresql_options_that_the_parser_does_not_know_cost_no_column_or_key(write):
    script = """
        CREATE TABLE public.a (id integer, span interval day to second(3), -- how long
            key text DEFAULT 'x'::text, bits bit varying(5), CONSTRAINT c CHECK (id > 0) NO INHERIT);
        CREATE TABLE public.child (level integer) INHERITS (public.a);
        CREATE FOREIGN TABLE far (x integer) SERVER s OPTIONS (schema_name 'a');
        CREATE TABLE o (buyer integer) PARTITION BY RANGE (buyer);
        CREATE TABLE o_1 (buyer integer);
        CREATE TABLE copy (LIKE o INCLUDING ALL, extra int);
        ALTER TABLE ONLY o ATTACH PARTITION o_1 FOR VALUES FROM (1) TO (5);
        ALTER TABLE ONLY public.a ADD CONSTRAINT p PRIMARY KEY (id) INCLUDE (key);
        ALTER TABLE o ADD CONSTRAINT f FOREIGN KEY (buyer) REFERENCES a(id) DEFERRABLE NOT VALID;
    """
    assert described(write, script) == [
        *("a.id PK", "a.span how long", "a.key", "a.bits"),
        *("child.id", "child.span how long", "child.key", "child.bits", "child.level"),
        *("far.x", "o.buyer a", "copy.buyer", "copy.extra"),
    ]


def test_mysql_options_and_keys_added_afterwards(write):
    script = r"""
        CREATE TABLE `u` (`id` int(10) unsigned zerofill NOT NULL COMMENT 'user\'s id',
          `at` point NOT NULL /*!80003 SRID 0 */, `n` int, SPATIAL KEY `l` (`at`), KEY `k` (`n`));
        ALTER TABLE `u` ADD PRIMARY KEY (`id`) USING BTREE, ADD KEY `j` (`n`);
        ALTER TABLE `u` MODIFY `n` int(11) NOT NULL AUTO_INCREMENT COMMENT 'count', AUTO_INCREMENT=3;
    """
    assert described(write, script) == ["u.id PK user's id", "u.at", "u.n count"]


def test_sql_server_options_and_temporary_tables(write):
    script = """
        CREATE TABLE [dbo].[t]([id] [int], [total] AS ([id]*2) PERSISTED, [x] [xml](CONTENT [s].[c]) NULL,
          [From] [datetime2](7) GENERATED ALWAYS AS ROW START HIDDEN NOT NULL,
          CONSTRAINT [p] PRIMARY KEY CLUSTERED ([id] ASC) WITH (IGNORE_DUP_KEY = OFF) ON [DATA],
          PERIOD FOR SYSTEM_TIME ([From], [From])) ON [DATA]
        GO
        ALTER TABLE [dbo].[t] ADD DEFAULT 0 FOR [id]
        GO
        CREATE PROCEDURE p AS
        CREATE TABLE #scratch (a int)
        GO
    """
    assert described(write, script) == ["t.id PK", "t.total", "t.x", "t.From"]


def test_migrations_give_the_schema_that_they_end_with(write):
    script = """
        create table a (id int primary key, old text, nm text); create table gone (x int);
        alter table a drop column old, drop constraint id; alter table a rename column nm to name;
        drop table gone; alter table a rename to b;
    """
    assert described(write, script) == ["b.id PK", "b.name"]


def test_a_missing_comma_is_refused(write):
    with pytest.raises(ReadError, match="line 1"):
        described(write, "create table a (id int not null name text not null)")
