import { folder } from '@refit/testbed';
import { chooseGenerators } from './generators';
import { readMakeTargets } from './makefiles';

function generatorsIn(files) {
  const paths = Object.keys(files);
  return chooseGenerators(readMakeTargets(folder(files), paths), paths);
}

describe('the API docs generator', () => {
  it.each([
    'api-docs',
    'gen-api-docs',
    'generate-apiref',
    'apidoc',
    'docs.crds',
    'update_crd_docs',
  ])('may be called %s', (name) => {
    expect(generatorsIn({ Makefile: `${name}: tools ## Docs\n\t./gen\n` }).apiDocs).toEqual([
      `make ${name}`,
    ]);
  });

  it.each([
    ['deploy-api-docs:\n\t./gen'],
    ['verify-api-docs:\n\tcrd-ref-docs'],
    ['docs:\n\tmkdocs build'],
    ['crd-ref-docs: $(CRD_REF_DOCS)'],
    ['gen-crd-api-reference-docs:\n\t$(call download,$(TOOL))'],
    ['api-docs := value'],
    ['api-docs: FORMAT = markdown'],
    ['# api-docs:'],
    ['define HELP\napi-docs: makes the docs\nendef'],
  ])('is not %j', (Makefile) => {
    expect(generatorsIn({ Makefile }).apiDocs).toEqual([]);
  });

  it('is a plain docs target that runs a known tool', () => {
    const Makefile = 'docs: tools\nifdef CI\n\t$(CRD_REF_DOCS) --source-path api\nendif\n';
    expect(generatorsIn({ Makefile }).apiDocs).toEqual(['make docs']);
  });

  it.each([
    'include ./parts/site.mk',
    '-include parts/*.mk # optional',
    'include $(dir $(lastword $(MAKEFILE_LIST)))/parts/site.mk',
    'include $(wildcard parts/*.mk)',
    'include other.mk \\\n  parts/site.mk',
  ])('is run from the folder of the makefile that says %j', (line) => {
    const files = {
      'build/Makefile': `${line}\n`,
      'build/parts/site.mk': 'gen-api-docs:\n\t./gen',
    };
    expect(generatorsIn(files).apiDocs).toEqual(['make -C build gen-api-docs']);
  });

  it('is not in a fragment that nothing includes, nor in an example', () => {
    const rule = 'api-docs:\n\t./gen';
    const files = { Makefile: 'include Makefile', 'old.mk': rule, 'examples/a/Makefile': rule };
    expect(generatorsIn(files).apiDocs).toEqual([]);
  });

  it('is found behind a BOM and CRLF, and its folder stays text', () => {
    expect(
      generatorsIn({ "it's $(here)/Makefile": '\uFEFFapi-docs:\r\n\t./gen\r\n' }).apiDocs,
    ).toEqual([`make -C 'it'\\''s $(here)' api-docs`]);
  });
});

describe('code generators', () => {
  it('are the harmless targets that run controller-gen or its like', () => {
    const Makefile = `manifests: controller-gen
	$(CONTROLLER_GEN) crd paths=./...
generate: controller-gen
	"$(CONTROLLER_GEN)" object paths=./...
update-codegen:
	hack/update-codegen.sh
install:
	$(CONTROLLER_GEN) crd output:stdout | kubectl apply -f -
gen-clients:
	$(DOCKER_RUN) hack/update-codegen.sh
controller-gen:
	go install sigs.k8s.io/controller-tools/cmd/controller-gen
`;
    expect(generatorsIn({ Makefile }).code).toEqual([
      'make manifests',
      'make generate',
      'make update-codegen',
    ]);
  });

  it("are code-generator's usual script, unless a makefile wraps it", () => {
    const script = { 'hack/update-codegen.sh': '' };
    expect(generatorsIn(script).code).toEqual(['bash hack/update-codegen.sh']);
    const Makefile = 'codegen:\n\tdocker run tools hack/update-codegen.sh';
    expect(generatorsIn({ ...script, Makefile }).code).toEqual([]);
  });

  it('include a target that only gathers others', () => {
    const Makefile = `generate: generate-crds-core generate-mocks
generate-crds-core:
	$(CONTROLLER_GEN) crd paths=./core/...
generate-go-deepcopy:
	$(MAKE) $(addprefix generate-go-deepcopy-,$(PARTS))
generate-go-deepcopy-core:
	$(CONTROLLER_GEN) object paths=./core/...
generate-crds: generate-crds-core
`;
    expect(generatorsIn({ Makefile }).code).toEqual([
      'make generate-go-deepcopy',
      'make generate-crds',
    ]);
  });
});
