"""A small shop's schema, and a documented one to map it to."""

from kgfusion.v1 import schemas_pb2 as pb

SOURCE = """
CREATE TABLE cust (
    cust_id int PRIMARY KEY, fname varchar(40), lname varchar(40), dob date, eml varchar(80), xq7 int
);
CREATE TABLE ord (
    ord_id int PRIMARY KEY, cust_id int REFERENCES cust, ord_dt date, tot_amt decimal(9, 2), xq7 int
);
"""
TARGET = """table,column,type,description,is_pk,fk_table
customer,customer_id,int,Identifies the customer,1,
customer,given_name,text,The customer's first name,,
customer,family_name,text,The customer's last name,,
customer,birth_date,date,When the customer was born,,
customer,email_address,text,Where to send email,,
customer,region_code,int,Sales region,,
employee,employee_id,int,Identifies the employee,1,
employee,given_name,text,The employee's first name,,
employee,family_name,text,The employee's last name,,
employee,birth_date,date,When the employee was born,,
sales_order,sales_order_id,int,Identifies the order,1,
sales_order,customer_id,int,Who placed the order,,customer
sales_order,employee_id,int,Who took the order,,employee
sales_order,order_date,date,When the order was placed,,
sales_order,total_amount,decimal,The value of the order with tax,,
sales_order,region_code,int,Sales region,,
"""
GOLD = {
    "cust.cust_id": "customer.customer_id",
    "cust.fname": "customer.given_name",
    "cust.lname": "customer.family_name",
    "cust.dob": "customer.birth_date",
    "cust.eml": "customer.email_address",
    "ord.ord_id": "sales_order.sales_order_id",
    "ord.cust_id": "sales_order.customer_id",
    "ord.ord_dt": "sales_order.order_date",
    "ord.tot_amt": "sales_order.total_amount",
}


def file(name: str, text: str) -> pb.SchemaFile:
    return pb.SchemaFile(filename=name, content=text.encode())


SCHEMAS = file("shop.sql", SOURCE), file("model.csv", TARGET)


def dotted(name: pb.ColumnName) -> str:
    return f"{name.table}.{name.column}"


def by_column(matching: pb.SchemaMatching) -> dict[str, pb.ColumnMatch]:
    return {dotted(match.column.name): match for match in matching.columns}


def mapped(matching: pb.SchemaMatching, flag: str = "mapped") -> dict[str, list[str]]:
    found = {
        name: [dotted(each.target) for each in match.suggestions if getattr(each, flag)]
        for name, match in by_column(matching).items()
    }
    return {name: targets for name, targets in found.items() if targets}
