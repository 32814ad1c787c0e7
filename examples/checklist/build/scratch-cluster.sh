#!/usr/bin/env bash
# Starts or stops an API server on loopback, and hands its address to the step's later commands.
set -euo pipefail
cd "$REFIT_TMP"

if [[ $1 == down ]]; then
  kill -KILL $(cat pids)
  exit
fi

port=$((20000 + RANDOM % 10000))
token=$(openssl rand -hex 16)
echo "$token,admin,1,system:masters" > tokens.csv
openssl genrsa -out sa.key 2048 2> /dev/null

etcd --data-dir etcd --listen-client-urls unix://etcd:1 --advertise-client-urls unix://etcd:1 \
  --listen-peer-urls unix://peer:2 > server.log 2>&1 &
echo $! > pids
kube-apiserver --etcd-servers unix://etcd:1 --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
  --secure-port "$port" --cert-dir . --token-auth-file tokens.csv --endpoint-reconciler-type none \
  --service-account-key-file sa.key --service-account-signing-key-file sa.key \
  --service-account-issuer https://127.0.0.1 --service-cluster-ip-range 10.0.0.0/16 >> server.log 2>&1 &
echo $! >> pids

cat > curl.conf << END
header = "Authorization: Bearer $token"
cacert = "$PWD/apiserver.crt"
noproxy = "*"
END
until curl -fs -K curl.conf "https://127.0.0.1:$port/readyz"; do
  kill -0 $! || { tail server.log; exit 1; }
  sleep 0.5
done
echo "API_SERVER=https://127.0.0.1:$port" >> "$REFIT_ENV"
echo "API_CURL_CONF=$PWD/curl.conf" >> "$REFIT_ENV"
