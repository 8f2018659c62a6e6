<?xml version="1.0" encoding="UTF-8"?>
<movies>
  <movie>
    <movieTitle>Harbor Lights</movieTitle>
    <released>1998</released>
    <filmDirector>Tomas Eklund</filmDirector>
    <writtenBy>Tomas Eklund</writtenBy>
  </movie>
  <movie>
    <movieTitle>The Glass Orchard</movieTitle>
    <released>2006</released>
    <filmDirector>Ilse Varga</filmDirector>
    <writtenBy>Priya Raman</writtenBy>
    <writtenBy>Jonas Whitlock</writtenBy>
  </movie>
  <movie>
    <movieTitle>Winter Ferry</movieTitle>
    <released>2011</released>
    <filmDirector>Lucia Ferrante</filmDirector>
    <writtenBy>Lucia Ferrante</writtenBy>
  </movie>
  <movie>
    <movieTitle>A Map of Small Rivers</movieTitle>
    <released>2016</released>
    <filmDirector>Noor Haddad</filmDirector>
    <writtenBy>Edwin Calloway</writtenBy>
    <writtenBy>Sunniva Brekke</writtenBy>
  </movie>
  <movie>
    <movieTitle>Copper Sunday</movieTitle>
    <released>1987</released>
    <filmDirector>Carla Novak</filmDirector>
    <writtenBy>Odile Renard</writtenBy>
  </movie>
  <movie>
    <movieTitle>The Ninth Signal</movieTitle>
    <released>2020</released>
    <filmDirector>Yuki Thornquist</filmDirector>
    <writtenBy>Amara Diallo</writtenBy>
    <writtenBy>Piet Lindqvist</writtenBy>
  </movie>
  <movie>
    <movieTitle>Paper Kites</movieTitle>
    <released>2002</released>
    <filmDirector>Rosalind Achebe</filmDirector>
    <writtenBy>Marcus Oyelaran</writtenBy>
  </movie>
</movies>
