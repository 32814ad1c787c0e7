import { folder, read, refit, type Files } from '@refit/testbed';
import { execa } from 'execa';
import { GROUP, MODULE } from './fixtures/projects';

// These projects have no dependencies, so that `go` is quick. The generator lists a package's files.
const GENERATOR = `#!/bin/sh
printf 'package %s\\n\\nconst Generated = true\\n' "$(basename "$PWD")" > zz_generated.go
`;
const MAIN = `package main

import "${MODULE}/api/v1beta1"

func main() { println(v1beta1.Generated) }
`;

function operator(files: Files, directive = '') {
  return folder({
    'go.mod': `module ${MODULE}\n\ngo 1.24\n`,
    'api/v1beta1/doc.go': `// +groupName=${GROUP}\npackage v1beta1\n${directive}`,
    'hack/deepcopy-gen': GENERATOR,
    'main.go': MAIN,
    ...files,
  });
}

async function commandsOfPromoting(cwd: string) {
  const { stdout } = await refit(['promote', '--group', GROUP, '--json'], { cwd });
  const { commands, unstable } = JSON.parse(stdout);
  expect(commands.filter(({ ok }) => !ok)).toEqual([]);
  expect(unstable).toEqual([]);
  return commands.map(({ command }) => command);
}

const SCRIPT = {
  'hack/update-codegen.sh': 'for api in api/v*; do (cd $api && ../../hack/deepcopy-gen); done\n',
};

test('hack/update-codegen.sh runs before the build', async () => {
  expect(await commandsOfPromoting(operator(SCRIPT))).toEqual([
    'bash hack/update-codegen.sh',
    'go build -o /dev/null ./...',
  ]);
});

test('go generate runs in the new package too', async () => {
  const dir = operator({}, '\n//go:generate ../../hack/deepcopy-gen\n');
  expect(await commandsOfPromoting(dir)).toContain('go generate ./doc.go (in api/v1)');
});

test.each([
  ['a module', 'go mod vendor'],
  ['a module in a workspace', 'go mod vendor && go work init . api'],
  ['a workspace', 'go work init . && go work vendor'],
])('%s that vendors the API gets the generated code', async (_, vendoring) => {
  const dir = operator({
    ...SCRIPT,
    'go.mod': `module ${MODULE}\n\ngo 1.24\n\nrequire ${MODULE}/api v0.0.0\n\nreplace ${MODULE}/api => ./api\n`,
    'api/go.mod': `module ${MODULE}/api\n\ngo 1.24\n`,
  });
  await execa('sh', ['-c', vendoring], { cwd: dir });
  await commandsOfPromoting(dir);
  expect(read(dir, `vendor/${MODULE}/api/v1/zz_generated.go`)).toContain('package v1\n');
});
