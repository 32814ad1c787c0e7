import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import tseslint from 'typescript-eslint';

const layers = Array.from({ length: 11 }, (_, layer) => `layer:${layer}`);

/** Data flows one way: a project imports only from the layers below its own. */
const depConstraints = [
  ...layers.map((sourceTag, layer) => ({
    sourceTag,
    onlyDependOnLibsWithTags: layers.slice(0, layer),
  })),
  { sourceTag: 'deterministic', allowedExternalImports: ['@temporalio/workflow'] },
  { sourceTag: 'tool', onlyDependOnLibsWithTags: ['*'] },
];

export default tseslint.config(
  { ignores: ['dist', '.cache', '.nx', '.tools'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['{apps,libs,workflows}/**/*.ts'],
    ignores: ['**/*.spec.ts', '**/fixtures/**'],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        { depConstraints, checkDynamicDependenciesExceptions: ['@refit/*'] },
      ],
    },
  },
  {
    files: ['**/*.ts'],
    ignores: ['**/*.spec.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      'func-style': ['error', 'declaration'],
    },
  },
);
