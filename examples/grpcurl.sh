#!/bin/sh
# Checks a local server's health, adds a file and asks about it. Reflection supplies the contract.
#
#   examples/grpcurl.sh [PORT]
#
# KGFUSION_TOKEN is the server's token. For another machine, put -cacert CA.pem in place of -plaintext.
set -eu
server=127.0.0.1:${1:-50051}

# grpcurl fills in the token itself, which keeps it out of the list of processes.
call() {
    grpcurl -plaintext ${KGFUSION_TOKEN:+-expand-headers -H 'authorization: Bearer ${KGFUSION_TOKEN}'} \
        -d @ "$server" "$1"
}

echo '{}' | call grpc.health.v1.Health/Check

# An upload is a header, the bytes, and a commit with their hash. JSON holds bytes as base64.
films() { printf 'title,director\nWinter Ferry,Ada Quill\n'; }
call kgfusion.v1.SourceService/AddFiles <<EOF
{"header": {"filename": "grpcurl-example.csv", "origin": "grpcurl-example"}}
{"chunk": "$(films | openssl base64 -A)"}
{"commit": {"sha256": "$(films | openssl dgst -sha256 -binary | openssl base64 -A)"}}
EOF

echo '{"entity": "Winter Ferry", "relation": "directed by"}' | call kgfusion.v1.QueryService/Ask
