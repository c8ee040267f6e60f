# The rules with which scripts/lint-site checks the site's JavaScript.
root: true
extends: eslint:recommended
env: {browser: true, es2020: true}
parserOptions: {ecmaVersion: 2022, sourceType: script}
# prism.js defines Prism, and this ESLint is older than DecompressionStream.
globals: {Prism: readonly, DecompressionStream: readonly}
rules:
  # Likely mistakes.
  array-callback-return: error
  consistent-return: error
  eqeqeq: error
  no-loop-func: error
  no-return-assign: error
  no-self-compare: error
  no-sequences: error
  no-shadow: error
  no-template-curly-in-string: error
  no-throw-literal: error
  no-unmodified-loop-condition: error
  no-unused-expressions: error
  no-use-before-define: [error, {functions: false, variables: false}]
  no-var: error
  prefer-const: [error, {destructuring: all}]
  radix: error
  semi: error
  strict: [error, global]
  # These properties of window would hide a missing declaration from no-undef.
  no-restricted-globals: [error, close, event, find, focus, length, name, open, parent, self, status, top]

  # Text from a profile or a source file must never be parsed as markup or code.
  no-eval: error
  no-implied-eval: error
  no-new-func: error
  no-script-url: error
  no-restricted-syntax:
    - error
    - selector: Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|createContextualFragment|srcdoc|DOMParser)$/]
      message: Build the page from elements and text nodes.
    - selector: MemberExpression[object.name="document"][property.name=/^write/]
      message: Build the page from elements and text nodes.
