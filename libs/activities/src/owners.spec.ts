import { codeOwners } from './owners';

const RULES = `# Everything else
*            @acme/platform

/docs/       @docs-team writer@example.com # prose
*.tf         @infra-team
/infra/free/
my\\ notes/  @notes-team
`;

test.each([
  [['Dockerfile'], ['acme/platform']],
  [['docs/deep/page.md'], ['docs-team']],
  [
    ['docs/main.tf', 'other/docs/page.md'],
    ['infra-team', 'acme/platform'],
  ],
  [['infra/free/main.tf'], []],
  [['my notes/a.md'], ['notes-team']],
])('%j is owned by %j, by the last rule that matches', (files, owners) => {
  expect(codeOwners(RULES, files)).toEqual(owners);
  expect(codeOwners(`\uFEFF${RULES.replaceAll('\n', '\r\n')}`, files)).toEqual(owners);
});
