/** What after-each-file.ts runs. Apart from the harness, which would import the source before a test can mock it. */
export const cleanUps = [];
