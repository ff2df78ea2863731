export interface Finding {
  status: "ok" | "warning" | "problem";
  subject: "config" | "plugin" | "engine" | "store";
  message: string;
}
