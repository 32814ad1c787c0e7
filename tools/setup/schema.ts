// Writes refit.schema.json from the zod schema. Run it after changing a key of refit.yaml.
import { writeFile } from 'node:fs/promises';
import { jsonSchema } from '@refit/config/schema';
import { format, resolveConfig } from 'prettier';

const filepath = 'refit.schema.json';
const options = { ...(await resolveConfig(filepath)), filepath };
await writeFile(filepath, await format(JSON.stringify(jsonSchema()), options));
