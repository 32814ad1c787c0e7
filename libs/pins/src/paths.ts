import { posix } from 'node:path';

function folders(names: string): RegExp {
  return new RegExp(`(?:^|/)(?:${names})/`, 'i');
}

const VENDORED = folders(
  '_?vendor|node_modules|third[-_]?party|\\.terraform|\\.yarn|site-packages',
);
const TEST_DATA = folders(
  'test[-_]?data|_*fixtures?_*|golden|_*snapshots?_*|expected|src/test/(?:java|resources)',
);
const UNIT_TEST =
  /(?:_test\.\w+|\.(?:spec|test)\.[jt]sx?|\.golden(?:\.\w+)?|\.snap)$|(?:^|\/)test_\w+\.py$/;
const GENERATED =
  /(?:\.(?:sum|lock|min\.js|pb\.go|pb\.gw\.go)|[-.]lock\.\w+)$|zz_generated|swagger\.json$/;
const NOT_TEXT_FOR_PEOPLE =
  /\.(?:svg|s?css|less|map|png|jpe?g|gif|ico|webp|pdf|woff2?|ttf|eot|t?gz|zip|jar|wasm|mp4|drawio|excalidraw|cast|csv|log|patch|diff|pem|crt)$/i;
const HISTORY_FOLDER = folders(
  '\\.?change(?:log|set|)s?(?:\\.d)?|release[-_]?notes?|blogs?|_?posts|news|proposals?|designs?|adrs?|rfcs?|keps|enhancements|archived?|versioned_docs|migrations?|announcements',
);
const HISTORY_FILE =
  /(?:^|\/)(?:(?:change[-_]?log|release[-_]?notes?|notice|licen[sc]es?)[^/]*|(?:changes|history|news|adopters|roadmap)(?:\.(?:md|txt|rst|adoc))?|\d{4}-?\d\d-?\d\d[^/]*)$/i;
/** A folder or a page that is named for a release, such as `v2.3/` or `UPGRADE-20.0.md`. */
const FROZEN =
  /(?:^|\/)(?:[a-z]+-)?v?\d+\.\d+[^/]*\/|\d+[._]\d+[^/]*\.(?:mdx?|adoc|asciidoc|rst)$/i;

/** A guide from one release to another, such as `v4-to-v5/`. */
const MIGRATION = /v\d+-to-v?\d/;

const LEFT_ALONE = [
  MIGRATION,
  VENDORED,
  NOT_TEXT_FOR_PEOPLE,
  TEST_DATA,
  UNIT_TEST,
  GENERATED,
  HISTORY_FOLDER,
  HISTORY_FILE,
  FROZEN,
  /^refit\.ya?ml$/,
];

/** Whether a path is vendored, generated, historical or test data. */
export function isLeftAlone(path: string): boolean {
  return LEFT_ALONE.some((pattern) => pattern.test(path));
}

const TEMPLATE_ENDING =
  /(?:\.(?:example|sample|dist|tmpl|tpl|gotmpl|template|jinja2?|j2|erb|in|tftpl))+$/;

/** A file's name in lower case, without the ending that marks a template or a sample of it. */
export function plainName(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return name.toLowerCase().replace(TEMPLATE_ENDING, '');
}

/** Tests and examples often hold any version at all. */
export function isIllustration(path: string): boolean {
  return /(?:^|[/_-])(?:tests?|examples?|samples?|demos?)[/_.-]/i.test(path);
}

/** A place that is about upgrading holds versions that are apart on purpose. */
export function isAboutUpgrades(path: string): boolean {
  return /upgrad|migrat|blue.?green|skew/i.test(path);
}

/** The folders that hold expected output, whose other files are the input for it. */
export function goldenFolders(paths: string[]): Set<string> {
  return new Set(
    paths
      .filter((path) => path.includes('.golden'))
      .map(posix.dirname)
      .filter((folder) => folder !== '.'),
  );
}

export function isPage(path: string): boolean {
  return /\.(?:mdx?|markdown|adoc|asciidoc|rst|html?)$|^readme$/.test(plainName(path));
}

export function isDocs(path: string): boolean {
  return isPage(path) || folders('docs?|documentation|site|website|book').test(path);
}

export function isCi(path: string): boolean {
  const folder = folders(
    '\\.github|\\.gitea|\\.gitlab|\\.circleci|\\.buildkite|\\.tekton|\\.?ci|\\.?prow',
  );
  const file =
    /cloudbuild|gitlab-ci|\.travis|azure-pipelines|jenkinsfile|\.drone|buildspec|\.prow/i;
  return folder.test(path) || file.test(path);
}

export function isDockerfile(path: string): boolean {
  return /(?:^|[.-])(?:docker|container)file(?:$|[.-])/.test(plainName(path)) && !isPage(path);
}

export function isHcl(path: string): boolean {
  return /\.(?:tf|tofu|tfvars|hcl)$/.test(plainName(path));
}

export function isGoMod(path: string): boolean {
  return /^go\.(?:mod|work)$/.test(plainName(path));
}

export function isCode(path: string): boolean {
  return /\.(?:go|[cm]?[jt]sx?|py|rb|rs|java|kts?|cs|scala|groovy|c|cc|cpp|h|proto|php)$/.test(
    plainName(path),
  );
}
