#nullable enable
using System;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>What is saved together. Any of it may be left out, and what the meshes share is stored once.</summary>
    public sealed unsafe class Saved : IDisposable
    {
        public NativeScene? Scene;
        public NativeMesh[] Meshes = Array.Empty<NativeMesh>();
        public Structure[] Structures = Array.Empty<Structure>();
        /// <summary>Bytes of your own.</summary>
        public byte[] Extra = Array.Empty<byte>();

        public byte[] Save()
        {
            fixed (ulong* meshes = Array.ConvertAll(Meshes, mesh => mesh.Id), structures = Array.ConvertAll(Structures, structure => structure.Id))
            fixed (byte* extra = Extra)
            {
                var (things, length) = (Call.Sized<MeshbladeSaved>(), (nuint)0);
                (things.scene, things.mesh_count, things.structure_count, things.extra_length) = (Scene?.Id ?? 0, (nuint)Meshes.Length, (nuint)Structures.Length, (nuint)Extra.Length);
                things.meshes = meshes;
                things.structures = structures;
                things.extra = extra;
                Call.Check(Native.meshblade_save(&things, null, 0, &length), this);
                var bytes = new byte[length];
                fixed (byte* first = bytes) Call.Check(Native.meshblade_save(&things, first, length, &length), this);
                return bytes;
            }
        }

        public static Saved Restore(byte[] bytes)
        {
            var things = Call.Sized<MeshbladeSaved>();
            fixed (byte* first = bytes)
            {
                // With no room, it says how much it needs.
                var status = Native.meshblade_restore(first, (nuint)bytes.Length, &things);
                var (meshIds, structureIds, extraBytes) = (new ulong[things.mesh_count], new ulong[things.structure_count], new byte[things.extra_length]);
                fixed (ulong* meshes = meshIds, structures = structureIds)
                fixed (byte* extra = extraBytes)
                {
                    things.meshes = meshes;
                    things.structures = structures;
                    things.extra = extra;
                    Call.Check(status == (int)Status.ShortBuffer ? Native.meshblade_restore(first, (nuint)bytes.Length, &things) : status);
                }
                return new Saved
                {
                    Scene = things.scene == 0 ? null : new NativeScene(things.scene),
                    Meshes = Array.ConvertAll(meshIds, id => new NativeMesh(id)),
                    Structures = Array.ConvertAll(structureIds, id => new Structure(id)),
                    Extra = extraBytes,
                };
            }
        }

        /// <summary>Disposes of its scene, meshes and structures.</summary>
        public void Dispose()
        {
            Scene?.Dispose();
            foreach (var mesh in Meshes) mesh.Dispose();
            foreach (var structure in Structures) structure.Dispose();
        }
    }
}
