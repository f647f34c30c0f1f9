/** The bundler turns it into a data: URL. */
declare module "*.svg" {
  const url: string;
  export default url;
}
