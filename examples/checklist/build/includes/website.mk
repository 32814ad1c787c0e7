gen-api-docs:
	cd .. && jq -r -f site/api-docs.jq site/crd-doc-config.json > site/content/api-reference.md
