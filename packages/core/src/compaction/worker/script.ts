/** The build puts the bundled text of main.ts here. A script that needs no file is carried along by any bundler. */
export const script: string = 'throw new Error("It exists only in the built package.")';
