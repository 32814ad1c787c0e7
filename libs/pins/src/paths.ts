export function folders(names: string): RegExp {
  return new RegExp(`(?:^|/)(?:${names})/`, 'i');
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
  return /(?:^|[/_-])(?:tests?|examples?|samples?|demos?)[/_.-]/i.test(path) && !isCi(path);
}

/** A place that is about upgrading holds versions that are apart on purpose. */
export function isAboutUpgrades(path: string): boolean {
  return /upgrad|migrat|blue.?green|skew/i.test(path);
}

export function isTemplate(path: string): boolean {
  return TEMPLATE_ENDING.test(path);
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
