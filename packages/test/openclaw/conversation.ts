export const FACT = "The code of the harbour locker is QX-7714.";
export const QUESTION = "What is the code of the harbour locker?";

const SUBJECTS = ["weather", "timetable", "luggage", "museum", "dinner", "budget", "tickets"];

/** About 1,200 tokens of talk. Its mark is deep inside, where no excerpt of the message reaches. */
export function longMessage(mark, opening = "") {
  const sentences = Array.from(
    { length: 70 },
    (_, index) =>
      `We should think about the ${SUBJECTS[index % SUBJECTS.length]} for day ${index} of the trip before we go.`,
  );
  return [opening, ...sentences.slice(0, 45), `(${mark})`, ...sentences.slice(45)].join(" ").trim();
}
